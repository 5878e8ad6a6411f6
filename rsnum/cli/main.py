"""The `rsnum` command."""

import click

from rsnum.cli import families, mismatched, one_prior, shell, simulate


@click.group(
    commands=[
        one_prior.channel,
        one_prior.solve,
        one_prior.fixed_points,
        one_prior.thresholds,
        one_prior.certify,
        families.phase_diagram,
        families.critical,
        simulate.simulate,
        mismatched.mismatched,
        mismatched.diagram,
    ],
    context_settings=shell.CONTEXT,
)
@click.version_option(package_name="rsnum")
def rsnum() -> None:
    """Compute the replica-symmetric theory of low-rank matrix estimation.

    \b
    PRIOR is a file with one column of samples, or a spec:
      gaussian  rademacher  bernoulli(0.02)  sparse_rademacher(0.05)
      two_point(0.1)  gauss_bernoulli(0.1)  uniform(-1,1)  laplace(1)
      discrete(values=[0,1,5],weights=[100,2,1])  scipy.stats.t(5)
      gaussian_mixture(means=[-1,2],variances=[0,1],weights=[2,1])
      centred(P)  standardized(P)  scaled(P,2)
    or one on ℝᵏ:
      discrete(values=[[0,0],[1,2],[3,-1]])  gaussian(cov=[[2,1],[1,1]])
      product(rademacher,two_point(0.1))  communities(5)

    \b
    Examples:
      rsnum solve 'two_point(0.05)' --lam 0.5:2:200 --format csv
      rsnum certify rademacher --lam 2 --digits 50
      rsnum phase-diagram 'two_point(t)' --over t=0.01:0.5:200 --plot phases.pdf

    Exit codes: 0 done, 2 bad input, 3 the stated accuracy cannot be had.
    """


def main() -> None:
    shell.execute(rsnum)
