"""What the shared script cannot say: exceptions in callbacks, threads, lifetimes, and the command."""

import copy
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

from craftbox_host import Code, CraftboxError, EventKind, ItemStack, Loader, Slot

SURVEYOR = Path(__file__).parents[2] / "script/surveyor"
COMMAND = Path(sys.executable).parent / "craftbox"


def with_function(function):
    loader = Loader()
    loader.set_cache(os.environ["CRAFTBOX_CACHE"])
    loader.add_mods(SURVEYOR)
    loader.add_function("f", function)
    return loader.load_world()


def ask(world, **more):
    [answer] = world.emit("player_joined", {"base:ask": "base:f", **more})
    return answer.data


class Callbacks(unittest.TestCase):
    def test_a_function_gets_the_call_and_its_data_comes_back_whole(self):
        world = with_function(lambda call: {**call.arguments, "base:from": call.mod_id})
        answer = ask(world, **{"base:whole": 2.0, "base:raw": b"\0\xff"})
        self.assertEqual(answer["base:from"], "surveyor")
        self.assertIsInstance(answer["base:whole"], float)
        self.assertEqual(answer["base:raw"], b"\0\xff")

    def test_an_exception_is_logged_and_the_mod_is_refused(self):
        world = with_function(lambda _call: 1 / 0)
        with self.assertLogs("craftbox", "ERROR") as log:
            self.assertIn("function failed", ask(world)["surveyor:problem"])
        self.assertIn("ZeroDivisionError", log.output[0])

    def test_calling_back_in_is_an_error(self):
        def meddle(_call):
            for attempt in world.current_tick, world.close:
                with self.assertRaises(CraftboxError) as caught:
                    attempt()
                self.assertEqual(caught.exception.code, Code.IN_USE)
            return {"base:done": True}

        world = with_function(meddle)
        self.assertEqual(ask(world), {"base:done": True})

    def test_a_function_runs_on_the_calling_thread_however_small_its_stack(self):
        world = with_function(lambda _call: {"base:thread": threading.current_thread().name})
        answers = []
        before = threading.stack_size(256 * 1024)
        thread = threading.Thread(target=lambda: answers.append(ask(world)), name="small")
        thread.start()
        threading.stack_size(before)
        thread.join()
        self.assertEqual(answers, [{"base:thread": "small"}])

    def test_what_a_mod_prints_is_logged(self):
        world = with_function(lambda _call: None)
        with self.assertLogs("craftbox", "INFO") as log:
            ask(world, **{"base:print": "100%s"})
        self.assertIn("100%s", log.output[0])

    def test_an_exception_in_lending_is_raised_and_no_event_is_lost(self):
        runtime = Loader().load_runtime()
        slots = {key: [runtime.catalog().slot("iron_ore"), Slot()] for key in (1, 2)}
        for key in slots:
            runtime.add_machine(key, "furnace")
            runtime.wake(key)
        with self.assertRaises(KeyError):
            runtime.tick({1: slots[1]}.__getitem__)
        runtime.wake(2)
        with self.assertRaisesRegex(TypeError, "must be a list"):
            runtime.tick(lambda key: tuple(slots[key]))
        runtime.wake(2)
        events = [(event.key, event.kind) for event in runtime.tick(slots.get)]
        self.assertEqual(events, [(1, EventKind.STARTED), (2, EventKind.STARTED)])


class Lifetimes(unittest.TestCase):
    def test_a_world_lets_go_of_its_file_when_it_is_closed_or_collected(self):
        with tempfile.TemporaryDirectory() as folder:
            loader, file = Loader(), Path(folder, "world.db")
            with loader.load_world() as world:
                ada = world.add_identity("Ada")
                world.give(ada, "coal", 3)
                world.save_as(file)
            with self.assertRaisesRegex(CraftboxError, "closed"):
                world.current_tick()
            for _ in range(2):
                self.assertEqual(loader.open_world(file).inventory(ada), [ItemStack("base:coal", 3, {})])

    def test_an_object_cannot_be_copied(self):
        with self.assertRaises(TypeError):
            copy.copy(Loader())


class Command(unittest.TestCase):
    def run_command(self, *arguments, **options):
        # With nothing on the path, so with no Rust.
        environment = {"CRAFTBOX_CACHE": os.environ["CRAFTBOX_CACHE"], "PATH": ""}
        return subprocess.run([COMMAND, *arguments], env=environment, capture_output=True, text=True, **options)

    def test_an_author_makes_tests_and_packs_a_mod(self):
        with tempfile.TemporaryDirectory() as folder:
            for arguments in ["demo"], ["new", "mill", "--lang", "lua"], ["test", "mill"], ["pack", "mill", "--json"]:
                run = self.run_command(*arguments, cwd=folder)
                self.assertEqual(run.returncode, 0, run.stderr)
            self.assertTrue(Path(folder, json.loads(run.stdout)["zip"]).is_file())

    def test_the_exit_status_is_the_commands(self):
        self.assertEqual(self.run_command("check", "no such folder").returncode, 1)
        self.assertEqual(self.run_command("--no-such-flag").returncode, 2)

    def test_ctrl_c_ends_it(self):
        with subprocess.Popen([COMMAND, "play"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as console:
            print("tick", file=console.stdin, flush=True)
            self.assertIn("tick 1", console.stdout.readline())
            console.send_signal(signal.SIGINT)
            self.assertEqual(console.wait(60), -signal.SIGINT)


if __name__ == "__main__":
    unittest.main()
