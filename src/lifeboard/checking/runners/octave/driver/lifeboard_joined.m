function text = lifeboard_joined(varargin)
% What + makes of Matlab's strings and of numbers. Octave would add the codes of the characters.
parts = cellfun(@num2str, varargin, 'UniformOutput', false);
text = [parts{:}];
end
