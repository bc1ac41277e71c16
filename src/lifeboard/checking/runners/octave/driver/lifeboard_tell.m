function request = lifeboard_tell(kind, varargin)
% Reports an event, and waits to be told how to go on.
event = struct('kind', kind, 'counts', lifeboard_stop('counts', []), varargin{:});
fprintf('<lifeboard>%s\n', jsonencode(event));
request = lifeboard_receive();
if strcmp(request.task, 'leave')
    error('lifeboard:leave', 'that is enough');
end
end
