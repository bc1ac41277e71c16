function value = lifeboard_input(prompt, varargin)
if nargin > 1
    value = lifeboard_ask(prompt, 'text');
else
    value = sscanf(lifeboard_ask(prompt, 'number'), '%f')';
end
end
