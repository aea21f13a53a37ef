mod = Werke
block-washer = Waschanlage
    .description = Wäscht Kies.
