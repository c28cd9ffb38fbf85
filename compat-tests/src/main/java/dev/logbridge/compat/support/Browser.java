package dev.logbridge.compat.support;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openqa.selenium.By;
import org.openqa.selenium.ElementNotInteractableException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.support.ui.ExpectedConditions;
import org.openqa.selenium.support.ui.WebDriverWait;

/**
 * Headless Chromium, which resolves no name but {@code localhost}. Elements are named by CSS selectors, and each step
 * waits for its element. The programs are found on the PATH, or by the properties {@code chromium} and {@code
 * chromedriver}; Selenium is never left to download its own.
 */
public final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(100);

    /** Held so that its level lasts. It warns of a missing DevTools binding, which nothing here uses. */
    private static final Logger SELENIUM_LOG = Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver driver;

    /** What pages offer as a download is saved in {@code downloads}. */
    public Browser(Path downloads) {
        SELENIUM_LOG.setLevel(Level.SEVERE);
        var options = new ChromeOptions()
                .setBinary(program("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1440,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--no-proxy-server",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-dev-shm-usage",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")
                .setExperimentalOption(
                        "prefs",
                        Map.of(
                                "download.default_directory",
                                downloads.toAbsolutePath().toString()));
        if (new UnixSystem().getUid() == 0) {
            // Chromium will not start as root with its sandbox on.
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver"))
                        .withTimeout(PATIENCE)
                        .build(),
                options);
    }

    private static File program(String name) {
        String chosen = System.getProperty(name, "");
        if (!chosen.isEmpty()) {
            return new File(chosen);
        }
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "No " + name + " on the PATH. Install it, or name it with -D" + name + "=FILE"));
    }

    /** For what this class has no step for. */
    public ChromeDriver driver() {
        return driver;
    }

    public void open(String url) {
        driver.get(url);
    }

    public WebElement find(String selector) {
        return await(selector, ExpectedConditions.visibilityOfElementLocated(By.cssSelector(selector)));
    }

    /** The elements that are there now, without waiting. */
    public List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    /** The texts of the elements that are there now, read at one instant. */
    public List<String> texts(String selector) {
        Object texts = driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText ?? e.textContent)", selector);
        return texts instanceof List<?> list
                ? list.stream().map(text -> String.valueOf(text).strip()).toList()
                : List.of();
    }

    /** Tries again while the element is absent, disabled, covered or being replaced. */
    public void click(String selector) {
        await("a click on " + selector, () -> {
            WebElement element = driver.findElement(By.cssSelector(selector));
            if (!element.isEnabled()) {
                return false;
            }
            element.click();
            return true;
        });
    }

    public void await(String what, BooleanSupplier condition) {
        await(what, _ -> condition.getAsBoolean());
    }

    private <T> T await(String what, Function<WebDriver, @Nullable T> condition) {
        return new WebDriverWait(driver, PATIENCE, POLL)
                .ignoreAll(List.of(StaleElementReferenceException.class, ElementNotInteractableException.class))
                .withMessage(what)
                .until(condition);
    }

    public void screenshot(Path file) throws IOException {
        Files.createDirectories(file.toAbsolutePath().getParent());
        Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
