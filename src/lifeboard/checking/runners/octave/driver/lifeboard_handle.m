function handle = lifeboard_handle(varargin)
% Stands for a figure or anything in it. A struct lets any property be assigned.
handle = struct('Position', [1, 1, 560, 420]);
end
