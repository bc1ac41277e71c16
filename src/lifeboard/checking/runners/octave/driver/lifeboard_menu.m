function choice = lifeboard_menu(varargin)
% Takes the first choice. The question is still put, so that it is known to have been asked.
texts = cellfun(@(text) strjoin(cellstr(text), ' '), varargin, 'UniformOutput', false);
lifeboard_ask(strjoin(texts, ' '), 'number');
choice = 1;
end
