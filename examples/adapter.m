% Check with: rsverify check --command "octave --quiet examples/adapter.m" --allow-skips
% Needs jsondecode: Octave 7 or MATLAB R2016b.
lines = strsplit(strtrim(fileread('/dev/stdin')), newline);
for k = 1:numel(lines)
  request = jsondecode(lines{k});
  prior = request.prior;
  if ~strcmp(request.quantity, 'mmse') || isempty(prior.means) || any(prior.variances)
    fprintf('{"id": %s, "skip": "mmse of finite priors only"}\n', jsonencode(request.id));
    continue
  end

  % Your own code goes here.
  z = linspace(-10, 10, 801);
  noise = exp(-z.^2 / 2) / sum(exp(-z.^2 / 2));
  value = 0;
  for truth = 1:numel(prior.means)
    apart = prior.means - prior.means(truth);
    posterior = prior.weights .* exp(sqrt(request.gamma) * apart * z - request.gamma * apart.^2 / 2);
    miss = (apart' * posterior) ./ sum(posterior, 1);
    value = value + prior.weights(truth) * sum(noise .* miss.^2);
  end

  fprintf('{"id": %s, "value": %.17g}\n', jsonencode(request.id), value);
end
