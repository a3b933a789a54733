package dev.daybits.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.daybits.model.Activity;
import dev.daybits.testing.ServiceTest;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

abstract class VisitsContract extends ServiceTest {
    @Test
    void aVisitIsMarkedCountedAndRemoved() {
        String visit = "{'userId':10086,'date':'2021-05-16'}";
        api.post("mark-visit", visit).has("{'userId':'10086','date':'2021-05-16','changed':true}");
        api.post("mark-visit", "{'userId':' 10086 ','date':20210516}").has("{'changed':false}");
        api.post("mark-visit", "{'userId':10086,'at':'20210516'}").has("{'date':'2021-05-16','changed':false}");
        api.post("mark-visit", "{'userId':10086,'at':20210516}").has("{'date':'2021-05-16','changed':false}");
        api.get("was-active?userId=10086&date=2021/5/16").has("{'active':true}");
        api.get("count-day?date=2021-05-16").has("{'count':1}");
        api.get("count-day?date=2021-05-16&activity=purchase").has("{'count':0}");

        api.post("remove-visit", visit).has("{'changed':true}");
        api.post("remove-visit", visit).has("{'changed':false}");
        api.post("was-active", visit).has("{'active':false}");
        api.get("count-day?date=2021-05-16").has("{'count':0}");
    }

    @Test
    void idsThatLookAlikeAreDifferentUsers() {
        List<String> ids = List.of(
                "7",
                "'007'",
                "'+7'",
                "-7",
                "9007199254740992",
                "9007199254740993",
                "'Ann'",
                "'ann'",
                "'#0'",
                "'next'",
                "'{0}'",
                "'😀'",
                "'" + "é".repeat(64) + "'");
        ids.forEach(id -> api.post("mark-visit", "{'userId':%s,'date':'2021-05-16'}", id)
                .has("{'userId':'%s','changed':true}", id.replace("'", "")));
        api.get("count-day?date=2021-05-16").has("{'count':%d}", ids.size());
    }

    @Test
    void fourHugeIdsTakeLittleMemory() {
        for (String id : List.of(
                "4294967295", "9223372036854775807", "18446744073709551615", "550E8400-E29B-41D4-A716-446655440000")) {
            api.post("mark-visit", "{'userId':'%s'}", id).has("{'userId':'%s'}", id.toLowerCase(Locale.ROOT));
            api.post("record-sign-in", "{'userId':'%s'}", id).has("{'streak':1}");
        }
        assertThat(length("*:day:*")).isEqualTo(2 * 32);
        assertThat(memory("*")).isLessThan(100_000);
    }

    @Test
    void readsAndIdleRemovalsStoreNothing() {
        for (String function : List.of(
                "was-active",
                "is-online",
                "first-sign-in",
                "sign-in-calendar",
                "compute-streak",
                "remove-visit",
                "remove-sign-in",
                "set-offline")) {
            api.post(function, "{'userId':'stranger'}").ok();
        }
        Stream.of("count-day", "count-online", "count-streak")
                .forEach(function -> api.get(function).has("{'count':0}"));
        assertThat(data()).isEmpty();
    }

    @Test
    void presenceIsApartFromVisits() {
        api.post("mark-visit", "{'userId':1,'date':'2021-05-16'}").ok();
        api.post("set-online", "{'userId':1}").has("{'changed':true}");
        api.post("set-online", "{'userId':1}").has("{'changed':false}");
        api.get("is-online?userId=1").has("{'online':true}");
        api.get("is-online?userId=2").has("{'online':false}");
        api.get("count-online").has("{'count':1}");
        api.post("set-offline", "{'userId':1}").has("{'changed':true}");
        api.get("count-online").has("{'count':0}");
        api.get("count-day?date=2021-05-16").has("{'count':1}");
    }

    @Test
    void aLostBitmapIsGoneForReadsAndWrites() {
        api.record(daily(1, Activity.VISIT, "2021-05-15", "2021-05-16"));
        lose("*:day:visit:2021-05-16:*");

        for (String function : List.of("was-active", "mark-visit", "remove-visit")) {
            api.post(function, "{'userId':2,'date':'2021-05-16'}").isProblem(410, "bitmap-lost", "2021-05-16");
        }
        api.get("count-streak?days=2&date=2021-05-16&activity=visit").isProblem(410, "bitmap-lost", "2021-05-16");
        api.get("count-day?date=2021-05-16").has("{'count':1}");
        assertThat(keys("*:day:visit:2021-05-16:*")).isEmpty();
    }
}
