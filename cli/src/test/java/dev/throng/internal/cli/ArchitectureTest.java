package dev.throng.internal.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.RECORDS;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.codeUnits;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchCondition;
import org.junit.jupiter.api.Test;

/** Holds the table of modules in docs/internals/architecture.md. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.throng");
    private static final String SPI = "..internal.server.spi";
    private static final DescribedPredicate<JavaClass> BEHIND_THE_SPI = resideInAPackage("..internal.server..")
            .and(not(resideInAPackage(SPI)))
            .and(not(resideInAPackage("..server.shared.transfer").and(RECORDS)));

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("native-bindings")
                .definedBy("..internal.base..", "..internal.io..", "..internal.memory..", "..internal.os..")
                .layer("ciphers")
                .definedBy("..internal.crypto..")
                .layer("shared API")
                .definedBy("dev.throng.net", "dev.throng.token", "dev.throng.world")
                .layer("protocol")
                .definedBy("..internal.protocol..")
                .layer("game API")
                .definedBy("dev.throng.game")
                .layer("server-side API")
                .definedBy("dev.throng.game.lockstep", "dev.throng.lan")
                .layer("server")
                .definedBy("dev.throng.internal.server..")
                .layer("cluster")
                .definedBy("..internal.cluster..")
                .layer("client")
                .definedBy("dev.throng.client..", "dev.throng.internal.client")
                .layer("testkit")
                .definedBy("dev.throng.testkit", "..internal.socketless..", "..internal.simulator..")
                .layer("loadgen")
                .definedBy("..internal.load..", "..internal.impair..")
                .layer("reports")
                .definedBy("..internal.report..")
                .layer("examples")
                .definedBy("dev.throng.examples..")
                .layer("cli")
                .definedBy("..internal.cli..")
                .whereLayer("native-bindings")
                .mayNotAccessAnyLayer()
                .whereLayer("ciphers")
                .mayOnlyAccessLayers("native-bindings")
                .whereLayer("shared API")
                .mayOnlyAccessLayers("protocol")
                .whereLayer("protocol")
                .mayOnlyAccessLayers("ciphers", "shared API")
                .whereLayer("game API")
                .mayOnlyAccessLayers("shared API")
                .whereLayer("server-side API")
                .mayOnlyAccessLayers("native-bindings", "protocol", "shared API", "game API")
                .whereLayer("server")
                .mayOnlyAccessLayers("native-bindings", "protocol", "shared API", "game API")
                .whereLayer("cluster")
                .mayOnlyAccessLayers("native-bindings", "protocol", "shared API", "game API", "server")
                .whereLayer("client")
                .mayOnlyAccessLayers("protocol", "shared API")
                .whereLayer("loadgen")
                .mayOnlyAccessLayers("native-bindings", "protocol", "shared API", "client", "reports")
                .whereLayer("reports")
                .mayOnlyAccessLayers("native-bindings")
                .whereLayer("testkit")
                .mayOnlyBeAccessedByLayers("examples", "cli")
                .whereLayer("examples")
                .mayOnlyAccessLayers("shared API", "game API", "server-side API", "client", "testkit")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .check(CLASSES);
    }

    @Test
    void theServerIsLaidOutByThread() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("io")
                .definedBy("..internal.server.io..")
                .layer("tick")
                .definedBy("..internal.server.tick..")
                .layer("shared")
                .definedBy("..internal.server.shared..")
                .layer("db")
                .definedBy("..internal.server.db..")
                .layer("spi")
                .definedBy("..internal.server.spi..")
                .whereLayer("io")
                .mayOnlyAccessLayers("shared", "spi")
                .whereLayer("tick")
                .mayOnlyAccessLayers("shared", "spi", "db")
                .whereLayer("shared")
                .mayNotAccessAnyLayer()
                .whereLayer("db")
                .mayNotAccessAnyLayer()
                .check(CLASSES);
    }

    @Test
    void theClusterUsesOnlyTheSpiAndTheTransferRecords() {
        noClasses()
                .that()
                .resideInAPackage("..internal.cluster..")
                .should()
                .dependOnClassesThat(BEHIND_THE_SPI)
                .check(CLASSES);
    }

    @Test
    void theSpiUsesOnlyTheTransferRecords() {
        noClasses()
                .that()
                .resideInAPackage(SPI)
                .should()
                .dependOnClassesThat(BEHIND_THE_SPI)
                .check(CLASSES);
    }

    @Test
    void theSpiHasOnlyInterfacesAndRecords() {
        classes()
                .that()
                .resideInAPackage(SPI)
                .and()
                .areNotAnonymousClasses()
                .should()
                .beInterfaces()
                .orShould()
                .beRecords()
                .check(CLASSES);
    }

    @Test
    void noPackagesFormACycle() {
        // The client and the mirror that implements its interfaces count as one.
        slices().matching("dev.throng.(**)")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(resideInAPackage("dev.throng.client"), resideInAPackage("dev.throng.internal.client"))
                .check(CLASSES);
    }

    @Test
    void theGameApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage("dev.throng.game", "dev.throng.net")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.throng.game", "dev.throng.net", "dev.throng.world", "java..", "org.jspecify..")
                .check(CLASSES);
    }

    @Test
    void theExamplesUseOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("dev.throng.examples..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.throng.internal..")
                .check(CLASSES);
    }

    @Test
    void thePublicApiNamesNoOtherTypesButTheJdks() {
        codeUnits()
                .that()
                .arePublic()
                .and()
                .areDeclaredInClassesThat()
                .arePublic()
                .and()
                .areDeclaredInClassesThat()
                .resideOutsideOfPackages("..internal..", "..examples..")
                .should(ArchCondition.from(DescribedPredicate.describe(
                        "name only the API and the JDK",
                        (JavaCodeUnit unit) -> unit.getAllInvolvedRawTypes().stream()
                                .allMatch(type ->
                                        type.getPackageName().matches("java\\..*|dev\\.throng\\.(?!internal).*|")))))
                .check(CLASSES);
    }

    @Test
    void noDriverIsNamedAboveTheSeam() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..internal.io..", "..internal.os..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..io.linux..", "..io.windows..", "..io.nio..")
                .check(CLASSES);
    }

    @Test
    void theProtocolHasNoSocketThreadOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage("..internal.protocol..", "dev.throng.internal.client")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(nio\\.channels\\..*|net\\..*Socket|lang\\.Thread|time\\..*)")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(CLASSES);
    }
}
