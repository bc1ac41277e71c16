function result = lifeboard_all(reduce, values, varargin)
% Calls sum, max or the like, perhaps over 'all' or the dimensions [1 2], which Octave 7 lacks.
if nargin > 2 && (strcmp(varargin{end}, 'all') || isequal(sort(varargin{end}), [1, 2]))
    result = reduce(values(:));
else
    result = reduce(values, varargin{:});
end
end
