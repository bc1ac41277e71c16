function handle = lifeboard_draw(varargin)
% Sends the largest matrix among the arguments of a call that draws. Colours become one number.
handle = lifeboard_handle();
picture = [];
for k = 1:nargin
    if (isnumeric(varargin{k}) || islogical(varargin{k})) && numel(varargin{k}) >= numel(picture)
        picture = varargin{k};
    end
end
if size(picture, 3) == 3
    picture = double(picture);
    picture = 3 * picture(:, :, 1) + 6 * picture(:, :, 2) + picture(:, :, 3);
end
if ismatrix(picture) && min(size(picture)) >= 4
    lifeboard_tell('picture', 'values', struct('picture', lifeboard_packed(picture)));
end
end
