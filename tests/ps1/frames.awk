# Sums up the frames that console/tape.c reports, given `title` and a `budget` of cycles.
$1 == "frame" {
    frames++
    total += $2
    late += $2 > budget
    missed += $13
    held += $11 == 0
    if (frames > 1 && $14 - ticks > most_ticks)
        most_ticks = $14 - ticks
    ticks = $14
    if (frames > 1 && $5 != corrections) {
        rollbacks++
        lead += $6
    }
    corrections = $5
    if ($2 > worst) {
        worst = $2
        cars = $4
        stages = sprintf("processor %d: receive %d, predict %d, scene %d, project %d, HUD %d, paint %d",
                         $3, $7, $8, $9, $10, $11, $12)
    }
}

END {
    printf "%s: %d cars, %d frames, %d over the budget of %d cycles, %d missed their vertical blank\n",
        title, cars, frames, late, budget, missed
    printf "  at most %d ticks in a frame; %d frames kept the last HUD\n", most_ticks, held
    if (rollbacks)
        printf "  %d rollbacks of %.1f ticks on average\n", rollbacks, lead / rollbacks
    printf "  mean %d (%.0f%%), worst %d (%.0f%%)\n", total / frames, 100 * total / frames / budget,
        worst, 100 * worst / budget
    printf "  worst frame's %s\n", stages
}
