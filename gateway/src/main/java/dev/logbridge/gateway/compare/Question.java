package dev.logbridge.gateway.compare;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A request, as far as a comparison needs to know it.
 *
 * @param target the path with its query string, already encoded
 * @param body empty when there is none
 */
public record Question(String method, String target, String body) {
    public static Question post(String target, String body) {
        return new Question("POST", target, body);
    }

    /** The searches of a multi-search, each as a request of its own. */
    public List<Question> searches() {
        return Search.ofMultiSearch(this, Reference.UNAVAILABLE).stream()
                .map(search -> {
                    var target = new QueryStringEncoder(search.path());
                    search.parameters().forEach(target::addParam);
                    return post(target.toString(), search.body().toString());
                })
                .toList();
    }

    public String path() {
        return target.split("\\?", 2)[0];
    }

    /** The decoded URL parameters, in the order given. */
    public Map<String, String> parameters() {
        var parameters = new LinkedHashMap<String, String>();
        new QueryStringDecoder(target).parameters().forEach((name, values) -> parameters.put(name, values.getLast()));
        return parameters;
    }
}
