package dev.daybits;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.daybits.dev.RedisProcess;
import dev.daybits.testing.Api;
import dev.daybits.testing.Dumps;
import dev.daybits.testing.Service;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Opens a store of format 1. Every later release must pass this, so neither the dump nor these answers may change.
 * Redis 6.2 saved the dump, which lets any supported server load it. It holds this made-up history, all in 2021:
 *
 * <pre>
 * ann                      visits and signs in daily from 04-01 to 05-31; premium; online
 * 10086                    visits on 05-16; signs in from 05-14 to 05-16; online
 * 4294967295               visits and purchases on 05-16; premium
 * Zoë {x}:1                visits on 05-16
 * 7, and "erased"          visited on 05-16; the first visit was removed, and the second user erased
 * a UUID                   visits on 04-01 and 05-20
 * 16384 × (1 to 2100)      visit on 05-10, and reach into a second block of one lane; the last also signs in then
 * 256 × (0 to 63) + 1      visit on 05-11, one in each lane
 * </pre>
 *
 * It was rolled up to 05-31, which expired the days up to 04-10. After that, 10086 was given a visit on 05-30.
 */
class StoredFormatIT {
    private static final String UUID = "3f2b8c1e-5a47-4d09-9c63-7e1f0a2b4d68";

    private RedisProcess redis;
    private Service service;
    private Api api;

    @BeforeEach
    void open() throws IOException {
        redis = Dumps.serve(1);
        var environment = new HashMap<>(Service.on(redis));
        environment.putAll(Map.of("DAYBITS_ACTIVITIES", "purchase", "DAYBITS_FLAGS", "premium"));
        service = Service.start(environment);
        api = service.api();
    }

    @AfterEach
    void stop() {
        service.close();
        redis.kill();
    }

    @Test
    void itAnswersAsItDid() {
        usersAreWhereTheyWere();
        api.get("compute-streak?userId=ann&date=2021-05-31").has("{'current':61,'currentStart':'2021-04-01'}");
        api.get("sign-in-calendar?userId=10086&month=2021-05").has("{'days':[14,15,16]}");
        api.get("first-sign-in?userId=34406400&month=2021-05").has("{'day':10}");
        JsonNode board = api.get("top-streaks?date=2021-05-16").ok();
        assertThat(board.findValuesAsText("userId")).containsExactly("ann", "10086");
        assertThat(board.findValuesAsText("current")).containsExactly("46", "3");
        api.get("count-day?date=2021-05-16").has("{'count':4}");
        api.get("count-active?period=2021-05").has("{'count':2169}");
        api.get("count-online").has("{'count':2}");
        assertThat(api.list(
                        "'all':[{'flag':'premium'},{'activity':'purchase','from':'2021-05-01','to':'2021-05-31'}]",
                        10,
                        () -> {}))
                .containsExactly("4294967295");

        api.get("count-day?date=2021-04-01").has("{'count':2}");
        api.get("was-active?userId=ann&date=2021-04-10").isProblem(410, "day-expired", "2021-04-10");
        api.get("was-active?userId=ann&date=2021-04-11").has("{'active':true}");
        assertThat(api.get("compute-lifecycle?from=2021-05-20&to=2021-05-20")
                        .ok()
                        .at("/periods/0/resurrected")
                        .asInt())
                .isEqualTo(1);
        api.get("daily-report?from=2021-05-16&to=2021-05-16")
                .has("{'days':[{'date':'2021-05-16','active':4,'active7':2168,'active30':2168,"
                        + "'streaks':{'2':1,'3':1,'7':1,'14':1,'30':1},'stale':false}]}");
    }

    @Test
    void itGoesOnWhereItLeftOff() {
        String lastDays = "daily-report?from=2021-05-29&to=2021-05-31";
        assertThat(api.get(lastDays).ok().findValuesAsText("stale")).containsExactly("false", "true", "true");
        api.rollUp("{'date':'2021-05-31'}");
        assertThat(api.get(lastDays).ok().findValuesAsText("active7")).containsExactly("1", "2", "2");

        api.post("record-sign-in", "{'userId':10086,'date':'2021-05-17'}").has("{'changed':true,'streak':4}");
        api.post("mark-visit", "{'userId':'ann','date':'2021-04-10'}").isProblem(410, "day-expired", "2021-04-10");
        // A newcomer who was given a place that is taken would not add to the count.
        var rows = new StringBuilder("user,date\n");
        IntStream.range(0, 256)
                .forEach(i -> rows.append("new-%d,2021-05-25\n%d,2021-05-25\n".formatted(i, 256 * i + 2)));
        api.upload("", rows.toString()).has("{'changed':512}");
        api.get("count-active?period=2021-05").has("{'count':%d}", 2_169 + 512);
        usersAreWhereTheyWere();
    }

    private void usersAreWhereTheyWere() {
        assertThat(visitorsOn("2021-05-16")).containsExactlyInAnyOrder("ann", "10086", "4294967295", "Zoë {x}:1");
        assertThat(visitorsOn("2021-05-10")).hasSize(2_101).contains("16384", "34406400");
        api.get("was-active?userId=34406400&date=2021-05-10").has("{'active':true}");
        api.get("was-active?userId=" + UUID + "&date=2021-05-20").has("{'active':true}");
        api.post("was-active", "{'userId':'Zoë {x}:1','date':'2021-05-16'}").has("{'active':true}");
        IntStream.range(0, 64)
                .forEach(lane -> api.get("was-active?date=2021-05-11&userId=" + (256 * lane + 1))
                        .has("{'active':true}"));
    }

    private List<String> visitorsOn(String date) {
        return api.list("'all':[{'from':'%s','to':'%s'}]".formatted(date, date), 10_000, () -> {});
    }
}
