package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.access.Account;
import dev.logbridge.gateway.access.Authenticator;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.dialect.DocumentTypes;
import dev.logbridge.gateway.dialect.TypedPath;
import dev.logbridge.gateway.http.Front;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Route;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.metrics.RequestMeters;
import dev.logbridge.platform.tenant.Errand;
import dev.logbridge.platform.tenant.Headroom;
import dev.logbridge.platform.tenant.Tenants;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.access.Caller;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes a request to its handler and renders what comes back. Every failure leaves through here. */
public final class Dispatcher {
    private final Router router;
    private final Dialect ownDialect;
    private final @Nullable DocumentTypes types;
    private final Authenticator authenticator;
    private final Tenants tenants;
    private final RequestMeters meters;
    private Authenticator screen;
    private @Nullable Front front;
    private Runnable ownership = () -> {};

    /** @param types null if no route has to do with indices */
    public Dispatcher(
            Router router,
            Dialect dialect,
            @Nullable DocumentTypes types,
            Authenticator authenticator,
            Tenants tenants,
            RequestMeters meters) {
        this.router = router;
        this.ownDialect = dialect;
        this.types = types;
        this.authenticator = authenticator;
        screen = authenticator;
        this.tenants = tenants;
        this.meters = meters;
    }

    /** Gives every request from a connection to the front, which reaches the routes through {@link LocalCalls}. */
    public void standBehind(Front front) {
        this.front = front;
    }

    /** Replaces the authenticator in turning strangers away before a large or compressed body takes up memory. */
    public void screenWith(Authenticator screen) {
        this.screen = screen;
    }

    Authenticator screen() {
        return screen;
    }

    /** @param check throws if this gateway's memory may be out of date, because another has taken over */
    public void requireFirst(Runnable check) {
        ownership = check;
    }

    @Nullable
    Front front() {
        return front;
    }

    public List<Route> routes() {
        return router.routes();
    }

    Authenticator authenticator() {
        return authenticator;
    }

    Errand newErrand() {
        return tenants.newErrand();
    }

    Rendered answer(Exchange exchange) {
        return answer(exchange, authenticator);
    }

    Rendered answer(Exchange exchange, Authenticator authenticator) {
        long start = System.nanoTime();
        var call = new Call(exchange);
        Rendered response = call.answer(authenticator);
        meters.record(call.route, response.status(), System.nanoTime() - start);
        return response;
    }

    /** What is known of one request so far. A failure is reported with as much as there is. */
    private final class Call {
        private final Exchange exchange;
        private final Map<String, String> headers;
        private final Dialect dialect;
        private final Renderer renderer;
        private Presentation presentation = Presentation.PLAIN;
        private @Nullable Route route;

        Call(Exchange exchange) {
            this.exchange = exchange;
            headers = exchange.headers();
            int requestedMajor = MediaTypes.compatibleWith(headers.getOrDefault("accept", ""));
            dialect = ownDialect.compatibleWith(requestedMajor);
            renderer = new Renderer(headers, ownDialect.major() >= 8 ? requestedMajor : 0);
        }

        Rendered answer(Authenticator authenticator) {
            try {
                if (exchange.rejection() != null) {
                    throw exchange.rejection();
                }
                return dispatch(Target.parse(exchange.head().uri()), authenticator);
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                return renderer.render(failure(Failures.of(e)), dialect.style(false, false), presentation.unfiltered());
            }
        }

        private Rendered dispatch(Target target, Authenticator authenticator) {
            String method = exchange.head().method().name();
            TypedPath path = dialect.hasTypes()
                    ? TypedPath.of(method, target.segments())
                    : new TypedPath(target.segments(), null);
            List<Route> candidates = router.candidates(path.segments());
            Route found = candidates.stream()
                    .filter(candidate -> candidate.method().equals(method))
                    .findFirst()
                    .orElse(null);
            route = found;
            Caller caller =
                    found != null && found.rule() == Rule.PUBLIC ? Account.NOBODY : authenticator.authenticate(headers);
            presentation = Presentation.of(target.params());
            ReplyStyle style = dialect.style(
                    Request.bool(target.params(), "typed_keys", false),
                    Request.bool(target.params(), "rest_total_hits_as_int", false));
            if (found == null) {
                return renderer.render(unrouted(exchange.head().uri(), method, candidates), style, presentation);
            }
            Renderer.IfLarge ifLarge = ifLarge(found);
            // Some replies read the catalog as they are written.
            return found.rule()
                    .admit(caller)
                    .run(() ->
                            renderer.render(handleAsOwner(found, target, path, style), style, presentation, ifLarge));
        }

        private Renderer.IfLarge ifLarge(Route route) {
            if (route.rule() != Rule.READ && route.rule() != Rule.DESCRIBE) {
                return Renderer.IfLarge.HOLD;
            }
            boolean takesChunks = exchange.head().protocolVersion().equals(HttpVersion.HTTP_1_1)
                    && !route.method().equals("HEAD");
            return takesChunks ? Renderer.IfLarge.STREAM : Renderer.IfLarge.HOLD_OR_REFUSE;
        }

        private Response handleAsOwner(Route route, Target target, TypedPath path, ReplyStyle style) {
            if (route.rule() == Rule.PUBLIC) {
                return handle(route, target, path, style);
            }
            ownership.run();
            Response response = handle(route, target, path, style);
            // ClickHouse itself refuses a former owner's writes, so one that it took stays acknowledged.
            if (route.rule() != Rule.WRITE) {
                ownership.run();
            }
            return response;
        }

        private Response handle(Route route, Target target, TypedPath path, ReplyStyle style) {
            String method = route.method();
            route.check(target.path(), target.params().keySet());

            if (route.rule() == Rule.PUBLIC && headers.containsKey("content-encoding")) {
                throw RequestException.illegalArgument("a request without credentials cannot be compressed");
            }
            byte[] body = exchange.body().decode(headers.getOrDefault("content-encoding", ""));
            String contentType = headers.get("content-type");
            if (body.length > 0 && contentType == null) {
                return plainError(406, "Content-Type header is missing");
            }
            if (body.length > 0 && contentType != null && !MediaTypes.isJson(contentType)) {
                return plainError(406, "Content-Type header [" + contentType + "] is not supported");
            }
            if (target.params().containsKey("source")) {
                body = sourceParameter(target.params(), method, body);
            }
            var request = new Request(method, route.bind(path.segments()), target.params(), headers, body, style);
            return Headroom.reserving(
                    ParsingCost.of(body, route.rule() == Rule.WRITE || route.rule() == Rule.MANAGE),
                    () -> types != null && dialect.hasTypes()
                            ? types.handle(path, request, dialect, route.handler())
                            : route.handler().handle(request));
        }
    }

    private static Response failure(RequestException failure) {
        Response response = Response.of(Failures.reply(failure));
        return switch (failure.status()) {
            case 401 -> response.withHeader("WWW-Authenticate", "Basic realm=\"security\", charset=\"UTF-8\", ApiKey");
            case 429 -> response.withHeader("Retry-After", failure.details().getOrDefault(Failures.RETRY_AFTER, "1"));
            default -> response;
        };
    }

    /** For clients that cannot send a body with GET. A link must not be able to write, so it only serves reads. */
    private static byte[] sourceParameter(Map<String, String> params, String method, byte[] body) {
        if (body.length > 0 || !method.equals("GET")) {
            throw RequestException.illegalArgument("the [source] parameter is for GET requests that have no body");
        }
        if (!MediaTypes.isJson(params.getOrDefault("source_content_type", ""))) {
            throw RequestException.illegalArgument("[source] needs [source_content_type] to be application/json");
        }
        return params.getOrDefault("source", "").getBytes(StandardCharsets.UTF_8);
    }

    private static Response unrouted(String uri, String method, List<Route> candidates) {
        String call = "uri [" + uri + "] and method [" + method + "]";
        if (candidates.isEmpty()) {
            return plainError(400, "no handler found for " + call);
        }
        List<String> allowed = candidates.stream().map(Route::method).distinct().toList();
        Response response = method.equals("OPTIONS")
                ? Response.empty(200)
                : plainError(405, "Incorrect HTTP method for " + call + ", allowed: " + allowed);
        return response.withHeader("Allow", String.join(",", allowed));
    }

    /** Elasticsearch reports these with a string where other errors have an object. */
    private static Response plainError(int status, String message) {
        return Response.json(status, (json, _) -> {
            json.writeStartObject();
            json.writeStringField("error", message);
            json.writeNumberField("status", status);
            json.writeEndObject();
        });
    }
}
