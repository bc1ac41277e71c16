function handle = lifeboard_set(varargin)
% Stands in for set, which draws if it is given CData.
handle = lifeboard_draw(varargin{find(strcmpi(varargin(1:end-1), 'CData')) + 1});
end
