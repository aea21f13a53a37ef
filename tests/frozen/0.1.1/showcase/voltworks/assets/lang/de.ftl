mod = Voltwerke
category-grinding = Zerkleinern
fluid-vapour = Dampf

item-iron_dust = Eisenstaub
item-battery = Batterie
item-speed_upgrade = Tempo-Modul
item-efficiency_upgrade = Spar-Modul
item-wrench = Schraubenschlüssel
    .description = Dreht einen Block. An dessen Vorderseite angesetzt, baut er ihn ab.

block-generator = Kohlegenerator
block-pump = Pumpe
block-boiler = Kessel
block-turbine = Dampfturbine
block-fluid_pipe = Flüssigkeitsrohr
block-item_pipe = Förderrohr
block-barrel = Tragbarer Tank
block-charger = Ladegerät
block-dock = Batteriestation
block-basic_grinder = Einfacher Brecher
block-advanced_grinder = Verbesserter Brecher
block-elite_grinder = Elite-Brecher
block-basic_furnace = Einfacher Elektroofen
block-advanced_furnace = Verbesserter Elektroofen
block-elite_furnace = Elite-Elektroofen

buffer-full = der Puffer muss sich erst leeren
no-block = richte den Schraubenschlüssel auf einen Block
