import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Adds up Surefire's reports and names the suites that were skipped. Under CI=true, a skip is a failure. */
final class TestSummary {
    private final Map<String, Set<String>> skippedSuitesByReason = new TreeMap<>();
    private int passed;
    private int failed;
    private int skipped;

    void main() throws Exception {
        for (Path report : reports()) {
            NodeList cases = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(report.toFile())
                    .getElementsByTagName("testcase");
            for (int i = 0; i < cases.getLength(); i++) {
                count((Element) cases.item(i));
            }
        }
        System.out.printf("%n%s passed, %s failed, %s skipped%n", passed, failed, skipped);
        if (skipped == 0) {
            System.out.println("No suite was skipped.");
        }
        skippedSuitesByReason.forEach((reason, suites) -> {
            System.out.println("Skipped, because " + reason + ":");
            suites.forEach(suite -> System.out.println("  " + suite));
        });
        if (skipped > 0 && "true".equals(System.getenv("CI"))) {
            System.out.println("Under CI=true a skip is a failure.");
            System.exit(1);
        }
    }

    private static List<Path> reports() throws Exception {
        try (Stream<Path> files = Files.find(
                Path.of("."), 4, (path, _) -> path.toString().matches(".*/target/surefire-reports/TEST-.*\\.xml"))) {
            return files.toList();
        }
    }

    private void count(Element test) {
        if (test.getElementsByTagName("skipped").item(0) instanceof Element skip) {
            skipped++;
            String text = skip.getAttribute("message").isBlank() ? skip.getTextContent() : skip.getAttribute("message");
            String reason = text.strip().lines().findFirst().orElse("of no stated reason");
            skippedSuitesByReason
                    .computeIfAbsent(reason.replaceFirst(".*Assumption failed: ", ""), _ -> new TreeSet<>())
                    .add(test.getAttribute("classname").replaceFirst(".*\\.", ""));
        } else if (test.getElementsByTagName("failure").getLength() > 0
                || test.getElementsByTagName("error").getLength() > 0) {
            failed++;
        } else {
            passed++;
        }
    }
}
