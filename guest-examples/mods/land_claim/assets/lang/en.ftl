block-claim_stone =
    .description = Keeps others from building, breaking or opening anything in its column of 16 by 16 blocks.
