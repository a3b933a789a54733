package dev.daybits.functions;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.model.Activity;
import dev.daybits.testing.Answer;
import dev.daybits.testing.Checks;
import dev.daybits.testing.ServiceTest;
import io.vertx.redis.client.Command;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A lane's last count of a window and today is used again only while neither has changed. */
abstract class LastCountContract extends ServiceTest {
    private LocalDate today;

    /** Ann and Bob signed in on the six days before today, Ann also today, and Cem only long ago. */
    @BeforeEach
    void countOnce() {
        today = day(api.get("count-day").ok().get("date").asText());
        givePages(LongStream.range(0, 40).map(page -> page * 256)); // the service itself would count a smaller lane
        String first = today.minusDays(6).toString();
        api.record(daily("ann", Activity.SIGN_IN, first, today.toString()));
        api.record(daily("bob", Activity.SIGN_IN, first, today.minusDays(1).toString()));
        api.record(daily("cem", Activity.SIGN_IN, "2021-05-01", "2021-05-01"));
        streaks().has("{'count':1}");
        streaks().has("{'count':1}");
        assertThat(on(Command.HKEYS, keys("*:shelf:*").get(0)).stream().map(Object::toString))
                .anyMatch(field -> field.endsWith(":count"));
    }

    @Test
    void itReadsNoBitmap() {
        lose("*:kept:*");
        lose("*:day:sign-in:" + today.minusDays(3) + ":*");
        streaks().has("{'count':1}");
    }

    @Test
    void oneUserInPlaceOfAnotherShows() {
        write("remove-sign-in", "ann");
        write("record-sign-in", "cem");
        streaks().has("{'count':0}");
    }

    @Test
    void aLostBlockOfTodayIsStillRefused() {
        lose("*:day:sign-in:" + today + ":*");
        streaks().isProblem(410, "bitmap-lost", today.toString());

        new Checks(api).repair();
        streaks().has("{'count':1}");
    }

    @Test
    void aRestoredDayThatReachesTheSameVersionWithOtherUsersIsCountedAgain() {
        Map<String, byte[]> snapshot = keys("*").stream()
                .collect(toMap(key -> key, key -> on(Command.DUMP, key).toBytes()));
        write("record-sign-in", "bob");
        streaks().has("{'count':2}");

        emptyTheStore();
        snapshot.forEach((key, value) -> on(Command.RESTORE, key, 0, value));
        write("record-sign-in", "cem");
        streaks().has("{'count':1}");
    }

    private Answer streaks() {
        return api.get("count-streak?date=" + today);
    }

    private void write(String function, String user) {
        api.post(function, "{'userId':'%s','date':'%s'}", user, today).has("{'changed':true}");
    }
}
