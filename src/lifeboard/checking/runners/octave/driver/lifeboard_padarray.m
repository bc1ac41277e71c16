function padded = lifeboard_padarray(matrix, widths, varargin)
% The Image Processing Toolbox's padarray, for a matrix.
has = @(word) any(strcmpi(varargin, word));
widths(end+1:2) = 0;
before = widths * ~has('post');
after = widths * ~has('pre');
if ~(has('circular') || has('replicate') || has('symmetric'))
    fill = [varargin(~cellfun('isclass', varargin, 'char')), {0}];
    padded = matrix([]);
    padded(1:size(matrix, 1) + before(1) + after(1), 1:size(matrix, 2) + before(2) + after(2)) = ...
        feval(class(matrix), fill{1});
    padded(before(1) + (1:size(matrix, 1)), before(2) + (1:size(matrix, 2))) = matrix;
    return
end
index = cell(1, 2);
for k = 1:2
    side = size(matrix, k);
    places = -before(k):side + after(k) - 1;  % counted from 0
    if has('circular')
        index{k} = mod(places, side) + 1;
    elseif has('replicate')
        index{k} = min(max(places, 0), side - 1) + 1;
    else
        index{k} = min(mod(places, 2 * side), mod(-1 - places, 2 * side)) + 1;
    end
end
padded = matrix(index{:});
end
