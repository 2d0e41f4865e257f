"""One file for each algorithm. A new one is found by lying here."""

import importlib
import pkgutil

from tuner.call import Call

for module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{module.name}")

ALGORITHMS = {name: call for call in Call.__subclasses__() for name in (*call.names, *call.segmented_names)}
OWN_OPTIONS = {option.name: option for call in ALGORITHMS.values() for option in call.own_options}
