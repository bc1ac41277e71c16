function names = lifeboard_fields(value)
% Returns the fields of a struct, or the properties of an object, that hold a matrix and can be read.
names = cell(1, 0);
if isstruct(value) && isscalar(value)
    all_names = fieldnames(value);
elseif isobject(value) && ~isa(value, 'containers.Map')
    all_names = properties(value);
else
    return
end
for k = 1:numel(all_names)
    try
        if min(size(value.(all_names{k}))) >= 3
            names{end + 1} = all_names{k};
        end
    catch
    end
end
end
