"""One module a command, each with `add_arguments` and `run`: parse, import late, call, print."""
