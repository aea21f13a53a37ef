mod = Landanspruch
    .description = Hindert andere daran, in der Nähe eines Grenzsteins zu bauen.

block-claim_stone = Grenzstein
    .description = In seiner Säule von 16 mal 16 Blöcken darf niemand sonst bauen, abbauen oder etwas öffnen.

claimed = dieses Land gehört { $owner }
second-stone = auf diesem Land steht schon ein Grenzstein
