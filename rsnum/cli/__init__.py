"""The `rsnum` command, and the plumbing that `rsverify` shares with it."""
