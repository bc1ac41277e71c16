function text = lifeboard_ask(prompt, wants)
request = lifeboard_tell('pause', 'prompt', char(prompt), 'wants', wants);
text = request.text;
end
