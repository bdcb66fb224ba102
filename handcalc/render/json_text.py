"""Indented JSON.

Before Python 3.14, `indent` disables the C encoder, and the columns of a solution can hold a million strings.
"""

import json


def format_json(value: object, line_prefix: str = "\n") -> str:
    """Return the text of `json.dumps(value, indent=1)`. `line_prefix` replaces each line break."""
    item_prefix = line_prefix + " "
    if isinstance(value, dict) and set(map(type, value)) == {str}:
        items = (f"{json.dumps(key)}: {format_json(item, item_prefix)}" for key, item in value.items())
        return f"{{{item_prefix}{f',{item_prefix}'.join(items)}{line_prefix}}}"
    if isinstance(value, list) and set(map(type, value)) == {str}:
        return f"[{item_prefix}{json.dumps(value, separators=(f',{item_prefix}', ': '))[1:-1]}{line_prefix}]"
    return json.dumps(value, indent=1).replace("\n", line_prefix)
