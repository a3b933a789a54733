package dev.daybits.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.functions.Upload;
import dev.daybits.testing.HttpLine;
import dev.daybits.testing.Service;
import dev.daybits.testing.Wait;
import java.time.Instant;
import java.util.List;

/** Imports the largest file in a small heap, beside another release if {@code benchmark.release} names its jar. */
record LargeFile(Bench bench, Table.Column results) {
    private static final String ROW = "A 256 MiB file under `-Xmx128m`";

    void measure() {
        var csv = new StringBuilder("user_id,timestamp,page\n");
        int rows = 0;
        for (; csv.length() < Upload.MAX_BYTES - 200; rows++) {
            csv.append(bench.random.nextInt(1_000_000))
                    .append(',')
                    .append(Instant.ofEpochSecond(1_620_000_000L + rows))
                    .append(",/courses/spanish/units/")
                    .append(rows % 40)
                    .append("/lessons/")
                    .append(rows % 977)
                    .append("?from=reminder\n");
        }
        String file = csv.toString();
        double rate = rows / millis(Service.jar("-Xmx128m"), file, rows);
        int all = rows;
        Bench.release("-Xmx128m")
                .ifPresentOrElse(
                        theirs -> results.ratio(
                                ROW + " ÷ the other release", rate, all / millis(theirs, file, all), "k rows/s"),
                        () -> results.put(ROW, Table.number(rate) + " k rows/s"));
    }

    private double millis(List<String> command, String file, int rows) {
        bench.empty();
        try (var service = Service.launch(command, Service.on(bench.redis))) {
            Wait.until("the service listens", () -> service.log().contains("Listening on"));
            try (var http = new HttpLine(service.port())) {
                return Timing.once(() -> assertThat(http.post("import-events", file)
                                .ok()
                                .get("events")
                                .asInt())
                        .isEqualTo(rows));
            }
        }
    }
}
