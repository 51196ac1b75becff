"""What `pylex.Tree.outline` gives, but for spans, worked out with the standard module."""

import ast

KINDS = {ast.ClassDef: "class", ast.FunctionDef: "def", ast.AsyncFunctionDef: "async def"}


def outline(source, tree=None):
    imports, definitions = [], []
    lines, declared = None, set()

    def text(node):
        nonlocal lines
        lines = lines or source.encode().splitlines(keepends=True)
        rows = lines[node.lineno - 1 : node.end_lineno]
        rows[-1] = rows[-1][: node.end_col_offset]
        return b"".join(rows)[node.col_offset :].decode()

    def visit(node, parent, prefix):
        if isinstance(node, ast.Import):
            imports.extend((it.name, None, it.asname, 0, node.lineno, parent) for it in node.names)
        elif isinstance(node, ast.ImportFrom):
            for it in node.names:
                imports.append((node.module, it.name, it.asname, node.level, node.lineno, parent))
        elif isinstance(node, ast.Global):
            declared.update((parent, name) for name in node.names)
        elif kind := KINDS.get(type(node)):
            prefix = "" if (parent, node.name) in declared else prefix
            name, decorators = prefix + node.name, tuple(map(text, node.decorator_list))
            place = (node.lineno, node.end_lineno, parent)
            definitions.append((kind, node.name, name, decorators, ast.get_docstring(node), *place))
            parent, prefix = name, name + ("." if kind == "class" else ".<locals>.")
        for field in ("body", "handlers", "orelse", "finalbody", "cases"):
            for child in getattr(node, field, ()):
                visit(child, parent, prefix)

    visit(tree or ast.parse(source), None, "")
    return imports, definitions
