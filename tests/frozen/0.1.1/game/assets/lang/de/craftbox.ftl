### The refusals that players often see. The others stay in English.

stop-no-recipe = kein Rezept passt zum Inhalt
stop-no-input = die Maschine ist leer
stop-short = braucht { $needed } { $wanted }, hat { $held }
stop-no-power = Vorrat erschöpft: braucht { $needed } { $wanted }, hat { $held }
stop-no-room = für die Erzeugnisse ist kein Platz
stop-no-tool = in `{ $group }` fehlt ein Werkzeug
stop-paused = die Maschine ist angehalten
stop-closed = das Rezept `{ $recipe }` ist nicht freigeschaltet
stop-waiting = { $mod } wartet: { $reason }

denied = { $block } gehört { $owner }: { $who ->
       *[named] { $actor }
        [stranger] ein Fremder
        [unclaimed] ein herrenloser Block
    } darf { $action ->
       *[use] das nicht benutzen
        [insert] nichts hineinlegen
        [take] nichts herausnehmen
        [break] das nicht abbauen
        [transfer] das nicht übertragen
    }
vetoed = von { $mod } abgelehnt: { $reason }
cannot-carry-more = mehr lässt sich nicht tragen

busy = die Maschine ist beschäftigt
output-full = für die Erzeugnisse ist kein Platz
inventory-full = das Inventar ist voll
no-block = bei { $position } steht kein Block
occupied = bei { $position } steht schon ein Block
not-machine = der Block bei { $position } ist keine Maschine
owned = der Block bei { $position } gehört schon jemandem
foreign-grid = Gitter { $grid } gehört jemand anderem
not-held = im Inventar ist nicht genug { $item }
nothing-to-move = es gibt nichts zu bewegen
no-room = dort ist kein Platz dafür
