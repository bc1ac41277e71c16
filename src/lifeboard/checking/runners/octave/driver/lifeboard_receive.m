function request = lifeboard_receive()
% Waits for the next request. If none comes, lifeboard is gone.
persistent number
mlock();
number = sum([number, 1]);
name = sprintf('%s/%d', getenv('LIFEBOARD_MAIL'), number);
waiting = tic();
file = builtin('fopen', name);
while file < 0
    if toc(waiting) > 1 && toc(waiting) > 1 + str2double(getenv('LIFEBOARD_SECONDS'))
        builtin('exit');
    end
    builtin('pause', 0.0002 + min(toc(waiting) / 10, 0.02));
    file = builtin('fopen', name);
end
request = jsondecode(fread(file, [1, Inf], '*char'));
fclose(file);
end
