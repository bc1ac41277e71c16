function answer = lifeboard_stop(stop, setting)
% A stop in the program, by its number. If it is wanted, it reports the caller's variables, and may
% get others. It also keeps what must outlast a `clear all`, and is asked for that by name.
persistent counts wanted clock seen
if nargin == 1
    counts(stop) = counts(stop) + 1;
    if wanted(stop)
        event = struct();
        names = evalin('caller', 'who');
        stack = dbstack();
        [~, name] = fileparts(stack(2).file);
        for k = 1:numel(names)
            value = evalin('caller', names{k});
            event.(names{k}) = lifeboard_packed(value, true);
            for field = lifeboard_fields(value)
                event.([names{k}, '__', field{1}]) = lifeboard_packed(value.(field{1}), true);
            end
            if counts(stop) == 1 && ~(isfield(seen, name) && isfield(seen.(name), names{k}))
                seen.(name).(names{k}) = value;
            end
        end
        request = lifeboard_tell('stop', 'stop', stop, 'values', event);
        wanted(stop) = ~request.mute;
        for k = 1:numel(request.put)
            value = lifeboard_unpacked(request.put(k));
            path = strsplit(request.put(k).name, '__');
            if numel(path) == 2
                holder = evalin('caller', path{1});
                holder.(path{2}) = value;
                value = holder;
            end
            assignin('caller', path{1}, value);
        end
    elseif toc(clock) > 0.1
        lifeboard_tell('tick');
    end
elseif strcmp(stop, 'reset')
    mlock();
    [wanted, counts, clock] = deal(setting, zeros(size(setting)), tic());
elseif strcmp(stop, 'counts')
    [answer, clock] = deal([counts; 0; 0], tic());
elseif isfield(seen, setting{1}) && isfield(seen.(setting{1}), setting{2})
    answer = seen.(setting{1}).(setting{2});
else
    answer = lifeboard_handle();
end
end
