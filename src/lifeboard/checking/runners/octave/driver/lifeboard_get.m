function value = lifeboard_get(~, property)
% Stands in for get. Nothing has been typed or clicked.
if nargin == 2 && any(strcmpi(property, {'Position', 'ScreenSize'}))
    value = [1, 1, 560, 420];
else
    value = 0;
end
end
