package dev.daybits.benchmark;

import dev.daybits.keys.Keys;
import dev.daybits.keys.Lane;
import dev.daybits.model.Activity;
import dev.daybits.model.time.DayRange;
import io.vertx.redis.client.Command;
import java.time.LocalDate;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What keeping finished days saves and costs, on 90 days that end today. The baseline is the release that {@code
 * benchmark.release} names, with the same days in a Redis of its own.
 */
record Kept(Bench bench, long users, Table.Column results) {
    void measure() {
        Bench.release()
                .ifPresentOrElse(
                        command -> {
                            try (var other = new Bench(command)) {
                                compare(other);
                            }
                        },
                        () -> results.put("What is kept", "not measured: name a release with -Drelease.jar"));
    }

    private void compare(Bench other) {
        LocalDate today = bench.today;
        for (Bench side : List.of(bench, other)) {
            side.empty();
            side.visits(DayRange.endingOn(today, 90), users);
        }
        String at = " at " + users / 1_000_000 + " million";
        Consumer<Bench> retention = side -> side.http.call(
                "compute-retention", "{'from':'%s','to':'%s','unit':'week','periods':11}", today.minusWeeks(11), today);
        compare(other, "A 12-week retention table" + at, retention);
        results.ratio(
                "… the memory that it keeps ÷ 90 days",
                (bench.cli.memory("daybits:*:kept:*") + bench.cli.memory("daybits:*:shelf:*")) / 1e6,
                bench.cli.memory("daybits:*:day:*") / 1e6,
                "MB");
        compare(other, "`count-streak` of 7 days" + at, side -> side.http.call("count-streak", "{'activity':'visit'}"));
        compare(
                other,
                "`count-active` of 30 days" + at,
                side -> side.http.call("count-active", "{'from':'%s','to':'%s'}", today.minusDays(29), today));
    }

    private void compare(Bench other, String question, Consumer<Bench> ask) {
        var baseline = new Timing.Trial(() -> other.touch(1, other.today), () -> ask.accept(other));
        BiConsumer<String, Runnable> after = (row, before) -> {
            double[] medians = Timing.medians(new Timing.Trial(before, () -> ask.accept(bench)), baseline);
            results.ratio(question + row, medians[0], medians[1], "ms");
        };
        after.accept(" ÷ the release", () -> bench.touch(bench.random.nextLong(users), bench.today));
        after.accept(": after a late write", () -> bench.touch(bench.random.nextLong(users), bench.today.minusDays(3)));
        after.accept(": the first query", bench::forget);
        results.put(
                question + ": its longest Redis command",
                Table.number(bench.longestCommand(() -> {
                            Lane.ALL.forEach(lane -> bench.cli.run(
                                    Command.HDEL, new Keys("daybits").of(lane).ledger(Activity.VISIT), "seals"));
                            ask.accept(bench);
                        }))
                        + " ms");
    }
}
