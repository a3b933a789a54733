package dev.daybits.benchmark;

import static java.util.stream.Collectors.joining;

import dev.daybits.model.time.DayRange;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What ids that are not dense integers cost. A store's memory is that of all its keys, once it has been rolled up. */
record Ids(Bench bench, Table.Column results) {
    private static final int MILLION = 1_000_000;
    private static final int IMPORTS = 3;

    void measure() {
        String dense =
                file(IntStream.range(0, MILLION).mapToObj(Integer::toString).toList(), 1, 1);
        String uuids = file(uuids(MILLION), 1, 1);
        var times = List.of(new ArrayList<Double>(), new ArrayList<Double>());
        for (int round = 0; round < IMPORTS; round++) {
            times.get(0).add(load(dense, "visit") / 1e3);
            times.get(1).add(load(uuids, "visit") / 1e3);
        }
        results.ratio(
                "Importing a million UUIDs ÷ a million dense ids",
                Timing.percentile(times.get(1), 50),
                Timing.percentile(times.get(0), 50),
                "s");
        results.put("A UUID, once", Table.number(bench.placesMemory() / (double) MILLION) + " B");

        load(file(uuids(1_000), 365, 0.5), "visit", "sign-in");
        results.put(
                "1,000 UUIDs, two activities, 365 days",
                "%s MB, %,d keys"
                        .formatted(
                                Table.number(megabytes()), bench.cli.keys("*").size()));

        List<String> scattered = bench.random
                .ints(100_000_000, 1_000_000_000)
                .distinct()
                .limit(50_000)
                .mapToObj(Integer::toString)
                .toList();
        load(file(scattered, 30, 0.5), "visit");
        double bare = megabytes();
        load(file(scattered.stream().map("tg:"::concat).toList(), 30, 0.5), "visit");
        results.ratio("50,000 scattered nine-digit ids for 30 days ÷ with a prefix", bare, megabytes(), "MB");
    }

    private List<String> uuids(int count) {
        return Stream.generate(() -> new UUID(bench.random.nextLong(), bench.random.nextLong()).toString())
                .limit(count)
                .toList();
    }

    private String file(List<String> ids, int days, double share) {
        return DayRange.endingOn(bench.today, days).dates().stream()
                .flatMap(date -> ids.stream()
                        .filter(unused -> bench.random.nextDouble() < share)
                        .map(id -> id + "," + date))
                .collect(joining("\n", "user,date\n", ""));
    }

    /** Into an empty store. Gives the milliseconds. */
    private double load(String file, String... activities) {
        bench.empty();
        return Timing.once(() -> Stream.of(activities)
                .forEach(activity -> bench.http
                        .post("import-events?activity=" + activity, file)
                        .ok()));
    }

    private double megabytes() {
        bench.http.rollUp(bench.today);
        return bench.cli.memory("*") / 1e6;
    }
}
