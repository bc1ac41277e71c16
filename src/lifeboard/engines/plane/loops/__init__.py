"""The pointer-chasing loops, in the Python that Numba compiles. Only `native` imports them."""

from . import ash, drawing, field, hashlife, tiles
from .support import EXPORTS

__all__ = ["ash", "drawing", "field", "hashlife", "modules", "tiles"]


def modules() -> list[str]:
    """Compile the exported functions, and return the LLVM IR of each."""
    texts = []
    for function, arguments in EXPORTS:
        function.compile(arguments)
        symbol = function.overloads[arguments].fndesc.llvm_func_name
        ir = function.inspect_llvm(arguments)
        # Other modules hold their own copies of whatever this one exports.
        ir = ir.replace(symbol, f"lifeboard_{function.__name__}")
        texts.append(ir)
    return texts
