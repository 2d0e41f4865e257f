"""One file for each algorithm. A new one is found by lying here."""

import importlib
import pkgutil

from tuner.call import Call

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")


def kinds_of(base: type[Call]) -> list[type[Call]]:
    return [kind for child in base.__subclasses__() for kind in (child, *kinds_of(child))]


ALGORITHMS = {name: call for call in kinds_of(Call) for name in (*call.names, *call.segmented_names)}
OWN_OPTIONS = {option.name: option for call in ALGORITHMS.values() for option in call.own_options}
