"""The WIT's exports, each passing on to what the mod registered. Importing this runs `main.py`."""

import importlib
import importlib.util
import random
import sys
from collections.abc import Callable, Iterator
from functools import partial, wraps
from typing import Any, TypeVar

from componentize_py_types import Err
from wit_world import exports
from wit_world.exports import use_hook
from wit_world.imports import types as wit

from craftbox import Craft, Data, ItemUse, Pickup, Refuse, _report, _state, environment, world
from craftbox import _check as check
from craftbox._craft import lift_craft, lift_slots, lift_stack, lower_craft
from craftbox._data import lift_data, lower_data
from craftbox._place import lift_face
from craftbox._state import callbacks

T = TypeVar("T")

_CARRY = {"can_carry_more": wit.Carry.CAN_CARRY_MORE, "cannot_carry_more": wit.Carry.CANNOT_CARRY_MORE}


def _call(function: Callable[..., Any], lower: Callable[[Any], T], *arguments: object) -> T:
    try:
        return lower(function(*arguments))
    except BaseException as error:
        if isinstance(error, ModuleNotFoundError):
            error.add_note("Import it at the top of the file: a mod holds only what it imported when it was built.")
        _report.fail(error, function)


def _attempt(function: Callable[..., Any], lower: Callable[[Any], T], *arguments: object) -> T | Refuse:
    """The same for a function that may refuse, which it also does by letting a refused request pass."""

    @wraps(function)
    def attempt() -> Any:
        try:
            return function(*arguments)
        except world.Refused as error:
            return Refuse(str(error))

    return _call(attempt, lambda answer: answer if isinstance(answer, Refuse) else lower(answer))


def _result(answer: T | Refuse) -> T:
    if isinstance(answer, Refuse):
        raise Err(answer.reason)
    return answer


def _reply(answer: object) -> str | None:
    return check.optional_text(answer, "an answer other than a Refuse or None")


def _ask(name: str, lower: Callable[[Any], T], lift: Callable[[], tuple[object, ...]]) -> Iterator[T]:
    """Calls a hook's functions one by one. Each gets arguments of its own, as it may change them."""
    for function in callbacks.get(("hook", name), ()):
        yield _call(function, lower, *lift())


def _tell(name: str, lift: Callable[[], tuple[object, ...]] = tuple) -> None:
    for _ in _ask(name, _nothing, lift):
        pass


def _first_refusal(name: str, lift: Callable[[], tuple[object, ...]] = tuple) -> wit.Verdict:
    for verdict in _ask(name, _verdict, lift):
        if isinstance(verdict, wit.Verdict_Refuse):
            return verdict
    return wit.Verdict_NoObjection()


def _nothing(answer: object) -> None:
    if isinstance(answer, Refuse):
        raise TypeError("this kind of function cannot refuse")


def _plan(answer: object) -> wit.Craft | None:
    if answer is None:
        return None
    if isinstance(answer, Craft):
        return lower_craft(answer)
    raise check.wrong("what a processor returns", "a Craft or None", answer)


def _amendment(answer: object) -> wit.Amendment:
    if answer is None:
        return wit.Amendment_Keep()
    if isinstance(answer, Craft):
        return wit.Amendment_Replace(lower_craft(answer))
    if isinstance(answer, Refuse):
        return wit.Amendment_Refuse(answer.reason)
    raise check.wrong("what a handler returns", "a Craft, a Refuse or None", answer)


def _verdict(answer: object) -> wit.Verdict:
    if answer is None:
        return wit.Verdict_NoObjection()
    if isinstance(answer, Refuse):
        return wit.Verdict_Refuse(answer.reason)
    raise check.wrong("what this hook returns", "a Refuse or None", answer)


def _migrated(given: Data, answer: Data | None) -> list[wit.Node]:
    return lower_data(given if answer is None else answer)


def _carry(answer: object) -> wit.Carry:
    return wit.Carry.DEFAULT if answer is None else check.choice(answer, "an answer other than None", _CARRY)


class Setup(exports.Setup):
    def init(self) -> None:
        _state.phase = "init"
        for action in _state.pending:
            _call(action, _nothing)
        _state.phase = "play"


class Processors(exports.Processors):
    def process(self, name: str, slots: list[wit.Stack | None]) -> wit.Craft | None:
        return _call(callbacks["processor", name][0], _plan, lift_slots(slots))


class RecipeHandlers(exports.RecipeHandlers):
    def handle(self, name: str, recipe: str, slots: list[wit.Stack | None], planned: wit.Craft) -> wit.Amendment:
        return _call(callbacks["handler", name][0], _amendment, recipe, lift_slots(slots), lift_craft(planned))


class InventoryHook(exports.InventoryHook):
    def check_inventory(self, pickup: wit.Pickup) -> wit.Carry:
        def lift() -> tuple[Pickup]:
            return (Pickup(lift_slots(pickup.slots), lift_stack(pickup.incoming), pickup.capacity, pickup.needed),)

        carry = wit.Carry.DEFAULT
        for answer in _ask("check_inventory", _carry, lift):
            if answer == wit.Carry.CANNOT_CARRY_MORE:
                return answer
            if answer == wit.Carry.CAN_CARRY_MORE:
                carry = answer
        return carry


class BeforeCraftHook(exports.BeforeCraftHook):
    def before_craft(self, recipe: str | None, slots: list[wit.Stack | None], planned: wit.Craft) -> wit.Verdict:
        return _first_refusal("before_craft", lambda: (recipe, lift_slots(slots), lift_craft(planned)))


class AfterCraftHook(exports.AfterCraftHook):
    def after_craft(self, recipe: str | None, produced: list[wit.Stack]) -> None:
        _tell("after_craft", lambda: (recipe, [lift_stack(stack) for stack in produced]))


class BeforePlaceHook(exports.BeforePlaceHook):
    def before_place(self) -> wit.Verdict:
        return _first_refusal("before_place")


class AfterPlaceHook(exports.AfterPlaceHook):
    def after_place(self) -> None:
        _tell("after_place")


class BeforeBreakHook(exports.BeforeBreakHook):
    def before_break(self) -> wit.Verdict:
        return _first_refusal("before_break")


class AfterBreakHook(exports.AfterBreakHook):
    def after_break(self) -> None:
        _tell("after_break")


class AccessHook(exports.AccessHook):
    def access(self, action: wit.Action) -> wit.Verdict:
        return _first_refusal("access", lambda: (action.name.lower(),))


class TimerHook(exports.TimerHook):
    def on_timer(self, name: str) -> None:
        functions = callbacks.get(("timer", name), [])
        for function in functions:
            _call(function, _nothing)
        if not functions:
            # A saved timer may outlive the version of the mod that knew it.
            print(f"the timer `{name}` is due, and there is no `hooks.on_timer` for it", file=sys.stderr)


class EventHook(exports.EventHook):
    def on_event(self, id: str, arguments: list[wit.Node]) -> list[wit.Node]:
        # A mod may name its own events without the prefix.
        names = [id, id.removeprefix(f"{environment.mod_id()}:")]
        functions = [function for name in dict.fromkeys(names) for function in callbacks.get(("event", name), [])]
        answers = [_call(function, lower_data, lift_data(arguments)) for function in functions]
        if len(answers) == 1:
            return answers[0]
        return lower_data({key: value for answer in answers for key, value in lift_data(answer).items()})


class UseHook(exports.UseHook):
    def on_use(self, slot: int, held: wit.Stack, face: wit.Face | None) -> use_hook.UseOutcome:
        for function in callbacks.get(("hook", "on_use"), ()):
            use = ItemUse(slot, lift_stack(held), None if face is None else lift_face(face))
            answer = _attempt(function, _reply, use)
            if isinstance(answer, Refuse):
                return use_hook.UseOutcome_Refuse(answer.reason)
            if answer is not None:
                return use_hook.UseOutcome_Done(answer)
            world.undo()
        return use_hook.UseOutcome_Pass()


class NeighbourHook(exports.NeighbourHook):
    def on_neighbour(self, face: wit.Face) -> None:
        _tell("on_neighbour", lambda: (lift_face(face),))


class Commands(exports.Commands):
    def run_command(self, name: str, arguments: list[str]) -> str:
        return _result(_attempt(callbacks["command", name][0], _reply, arguments)) or ""


class Functions(exports.Functions):
    def answer(self, name: str, caller: str, arguments: list[wit.Node]) -> list[wit.Node]:
        return _result(_attempt(callbacks["function", name][0], lower_data, caller, lift_data(arguments)))


class Migration(exports.Migration):
    def migrate(self, previous_version: str) -> None:
        _tell("on_migrate", lambda: (previous_version,))


class ItemMigration(exports.ItemMigration):
    def migrate_item(self, previous_version: str, item: str, data: list[wit.Node]) -> list[wit.Node]:
        for function in callbacks.get(("hook", "on_migrate_item"), ()):
            lifted = lift_data(data)
            data = _call(function, partial(_migrated, lifted), previous_version, item, lifted)
        return data


def _load() -> None:
    sys.dont_write_bytecode = True  # Leave no __pycache__ in the mod's folder.
    random.seed(0)  # So that the top level draws the same in every build. Later, the host seeds it.
    spec = importlib.util.find_spec("main")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("the mod has no main.py")
    _report.set_root(spec.origin)
    importlib.import_module("main")
    _report.keep_sources()


try:
    _load()
except BaseException as error:
    _report.fail(error)
