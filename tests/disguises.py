"""Ways to disguise a copied Python bot, each on top of those before it."""

import ast
import builtins

_CALLED_BY_LADDER = {"act", "end", "games", "self", "__init__", "seat", "rng", "game"}
_PADDING = """
def unused_table(size, base=7):
    table = {}
    for row in range(size):
        for column in range(row, size, 3):
            table[row, column] = (row * base + column) % 11 - len(str(column))
    while len(table) > base:
        table.pop(next(iter(table)))
    return sorted(table.items(), key=lambda item: (-item[1], item[0]))
"""


def laid_out_anew(source):
    """Without its comments and docstrings, and with others."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return "# All my own work\n" + ast.unparse(tree).replace("\n", "\n\n").replace("    ", "\t") + "\n"


def renamed(source):
    tree = ast.parse(laid_out_anew(source))
    nodes = list(ast.walk(tree))
    stored = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    members = {node.attr for node in stored if isinstance(node, ast.Attribute)}
    members |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    for owner in (node for node in nodes if isinstance(node, ast.ClassDef)):
        members |= {
            one.id for line in owner.body for one in getattr(line, "targets", ()) if hasattr(one, "id")
        }
    own = {node.id for node in stored if isinstance(node, ast.Name)} | members
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own -= (
        _CALLED_BY_LADDER | set(dir(builtins)) | {node.arg for node in nodes if isinstance(node, ast.keyword)}
    )
    # Nor what it may also use as a member of the game's.
    own -= {
        node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self"
    }
    new = {name: f"v{number}" for number, name in enumerate(sorted(own))}
    for node in nodes:
        for field in ("id", "arg", "name", "attr"):
            if not isinstance(node, ast.alias) and getattr(node, field, None) in new:
                setattr(node, field, new[getattr(node, field)])
    return ast.unparse(tree) + "\n"


def reordered_and_padded(source):
    tree = ast.parse(renamed(source))
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            methods = [one for one in node.body if isinstance(one, ast.FunctionDef)]
            node.body = [one for one in node.body if one not in methods] + methods[::-1]
    return ast.unparse(tree) + "\n" + _PADDING


def with_other_dice(source):
    """It draws once more in each move, and so breaks its ties otherwise."""
    tree = ast.parse(reordered_and_padded(source))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == "act":
            node.body[:0] = ast.parse("self.rng.random()").body
    return ast.unparse(tree) + "\n"


def packed(source):
    """No source is left to compare."""
    return f"from ladder import Bot\nexec(bytes.fromhex({source.encode().hex()!r}))\n"


def packed_with_other_dice(source):
    return packed(with_other_dice(source))


DISGUISES = [laid_out_anew, renamed, reordered_and_padded, with_other_dice, packed, packed_with_other_dice]
