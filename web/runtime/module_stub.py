"""Stands in for a module that is imported at start-up and never used. See STUBBED_MODULES in prune.py."""

__all__ = ()


class ModuleStub:
    def __init__(self, *_: object, **__: object) -> None:
        raise NotImplementedError(f"{__name__} is left out of the page's Python")


def __getattr__(name: str) -> type[ModuleStub]:
    if name.startswith("__"):
        raise AttributeError(name)
    return ModuleStub
