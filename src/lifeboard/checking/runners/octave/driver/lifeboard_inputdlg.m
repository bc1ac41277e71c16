function answers = lifeboard_inputdlg(prompts, ~, ~, defaults, varargin)
% Fills in a dialog, and keeps whatever it proposes itself.
answers = reshape(cellstr(prompts), [], 1);
for k = 1:numel(answers)
    if nargin >= 4 && ~isempty(defaults{k})
        answers{k} = defaults{k};
    else
        answers{k} = lifeboard_ask(answers{k}, 'text');
    end
end
end
