function file = lifeboard_fopen(name, varargin)
% Notes a file that cannot be opened, since the error that follows will not name it.
file = builtin('fopen', name, varargin{:});
if ischar(name) && file < 0
    setenv('LIFEBOARD_UNOPENED', name);
end
end
