"""File formats: bytes to and from a `Record`. `reading` and `writing` choose among them."""
