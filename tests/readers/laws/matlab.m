% Each lawN takes a temperature.
function k = law1(t)
  k = 7/2 + 2^3^2 - 2^2 + -2^2 + 2^-1 + 2.^2.*t./4;
end

function [k, unused] = law2(t)
  T = 2*t;  % another variable
  k = T - t ...
      + 1;
  %{
  k = 0;
  %}
  unused = 1;
end

function k = law3(t)
  if t < 230, k = 1;
  elseif t ~= 298 && ~(t > 400)
    k = 2;
  else
    k = 3;
  end
end

function k = law4(t)
  v = [1 -2, 3 - 1];
  m = [1 2; 3 4]';
  k = sum(v.*v)*t + v(end) + m(1, 2)*10 + numel(v)/2 + max(v);
end

function k = law5(t)
  k = 0;
  for i = 1:2:7
    if i*50 > t
      break
    end
    w(i) = i/2;
    k = k + w(i);
  end
  k = k + i;
end

function k = law6(t)
  scale = 2;
  f = @(x) scale*x;
  scale = 100;
  switch floor(t/50)
    case {3, 4}
      k = f(1);
    otherwise
      k = f(t) + scale;
  end
end

function k = law7(t)
  k = mod(-t, 7) + rem(-t, 7) + fix(-t/7) + round(t)/2 + cosd(60) + pi + sign(0) + interp1([200 300], [0 1], t);
end
