### What craftbox itself tells players.
### To translate it, copy this file to assets/lang/LANGUAGE/craftbox.ftl in a game or a mod.
### Keys and arguments keep their meaning across releases. $detail is always in English.

## Why a machine is not working. $wanted is the name of a fluid or the like, and $reason is a mod's message.

stop-no-recipe = no recipe matches what it holds
stop-no-input = it has no input
stop-short = needs { $needed } { $wanted }, has { $held }
stop-no-power = no { $wanted }: it needs { $needed } { $wanted }, has { $held }
stop-no-room = there is no room for the outputs
stop-no-tool = it has no tool in `{ $group }`
stop-paused = it is paused
stop-closed = the recipe `{ $recipe }` is not unlocked
stop-waiting = { $mod } is waiting: { $reason }

## Owners and mods that do not allow something.

denied = { $who ->
       *[named] { $actor }
        [stranger] a stranger
        [unclaimed] a block that waits to be claimed
    } may not { $action ->
       *[use] use
        [insert] insert into
        [take] take from
        [break] break
        [transfer] transfer
    } { $block }: it is { $owner }'s
vetoed = refused by { $mod }: { $reason }
cannot-carry-more = cannot carry more
hook-failed = its `{ $hook }` hook cannot answer, which counts as a refusal until it is disabled: { $reason }
catching-up = it is still hearing of what happened while it was not running
fault = the mod { $mod } failed in { $call }: { $detail }
unavailable = the mod { $mod } is { $status ->
       *[disabled] disabled
        [quarantined] quarantined
    }
over-budget = the mod { $mod } has used up its time until the next tick

## Crafting.

queue-full = the machine's queue is full
busy = the machine is busy
output-full = there is no room for the outputs
inventory-full = the inventory is full
stale = the plan is out of date
bad-result = the result cannot be made: { $detail }
foreign-recipe = the machine does not make the recipe `{ $recipe }`
missing-machine = no loaded mod has the machine `{ $machine }`

## Blocks and items in a world.

no-block = there is no block at { $position }
unloaded = the world is not loaded at { $position }
occupied = there is already a block at { $position }
not-machine = the block at { $position } is not a machine
not-functional = the block at { $position } is a plain one, with no owner or slots
owned = the block at { $position } already has an owner
unowned = the block at { $position } has no owner
missing-block = no loaded mod has the block `{ $block }`
no-grid = there is no grid { $grid }
not-touching = no block of grid { $grid } touches { $position }
foreign-grid = grid { $grid } is somebody else's
no-slot = the block at { $position } has no slot { $slot } that can be used so
no-slot-group = the block at { $position } has no slot group { $group }
out-of-sight = that is too far away
unknown-id = { $cause }
no-tank = the block at { $position } has no tank
not-held = there is not enough { $item } in the inventory
empty-slot = slot { $slot } of the inventory is empty
nothing-to-move = there is nothing to move
no-room = there is no room for it there
no-inventory = items move between a block and an inventory, or between blocks; automation has no inventory

## A mod's requests to change the world, if the mod passes their refusal on.

protected = the game does not let the block at { $position } be changed
same-holder = items cannot be moved within one block or inventory
same-block = nothing can be moved within one block
bad-stack = the item would have { $detail }
too-few = there are not enough such items
no-builder = a block that has no owner, or waits to be claimed, cannot build
just-broken = the block at { $position } has only just been broken
not-allowed-there = the game does not allow `{ $block }` at { $position }
nothing-to-place = there is no `{ $block }` to place
other-version = this `{ $block }` is from another version, and must be placed by hand
broken-into-itself = a block cannot be broken into itself
too-much-work = it takes too much work
too-much-fuel = { $detail }
no-editor = this game does not let mods change its world
out-of-reach = { $position } is out of reach
just-placed = the block at { $position } has only just been placed
block-has-no-inventory = a block has no inventory
unusable-slot = there is no slot { $slot } that can be used so
no-room-at = there is no room at { $position }
holds-nothing = nothing moves in or out of the block at { $position }
may-not-act = the game does not let this mod change the world

## Mistakes of a game or an operator, which players seldom see.

unknown-key = there is no machine with the key { $key }
duplicate-key = there is already a machine with the key { $key }
unknown-identity = there is no identity { $identity }
duplicate-identity = there is already an identity { $identity }
unknown-event = the game declared no event { $event }
unknown-mod = no mod { $mod } with code is loaded
unknown-command = no loaded mod has the command `{ $command }`
unknown-tank = the block has no tank { $tank }
unknown-slot-group = the machine has no slot group { $group }
bad-grid = { $detail }
bad-speed = a speed cannot be { $speed }; it is from { $min } to { $max }
storage-full = the value cannot be stored: { $detail }
