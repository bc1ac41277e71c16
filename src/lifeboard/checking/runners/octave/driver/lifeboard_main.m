function lifeboard_main()
% Answers requests until the process is ended. ../runner.py has the other side.
warning('off', 'all');
request = lifeboard_receive();
while true
    try
        fields = {'values', carry_out(request)};
    catch problem
        fields = {'error', struct('message', problem.message, 'identifier', problem.identifier, ...
                                  'stack', {num2cell(problem.stack)}, ...
                                  'unopened', getenv('LIFEBOARD_UNOPENED'))};
        if strcmp(problem.identifier, 'lifeboard:leave')
            fields = {};
        end
    end
    request = lifeboard_tell('end', fields{:});
end
end

function values = carry_out(request)
values = struct();
if strcmp(request.task, 'reload')
    clear(request.names{:});
    rehash();
elseif ~strcmp(request.task, 'look')
    lifeboard_stop('reset', request.stops);
    rand('twister', 1);
    inputs = arrayfun(@(packet) lifeboard_unpacked(packet, request.name), request.arguments, ...
                      'UniformOutput', false);
    if strcmp(request.task, 'start')
        run_alone(request.name, inputs);
        return
    end
    results = cell(1, request.outputs);
    [results{:}] = feval(request.name, inputs{:});
    for k = 1:request.outputs
        values.(['result', repmat('_', 1, k - 1)]) = lifeboard_packed(results{k});
    end
end
end

function run_alone(lifeboard_name, lifeboard_inputs)
% Runs a script or a function, in a workspace that it may clear.
if isempty(lifeboard_inputs)
    eval([lifeboard_name, ';']);  % source.py has made sure that this is a plain name.
else
    feval(lifeboard_name, lifeboard_inputs{:});
end
end
