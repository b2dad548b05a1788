package org.joffload.loader.image;

import java.util.List;
import org.joffload.KernelImage;
import org.joffload.internal.objects.Captures;
import org.joffload.internal.objects.LambdaClass;
import org.joffload.internal.objects.ObjectFrontend;
import org.joffload.internal.objects.Shapes;
import org.joffload.spi.Frontend;
import org.joffload.spi.ImageContent;

/** Describes a lambda as an image. Its name and options tell it apart in the cache. */
public final class LambdaImages {
    private LambdaImages() {}

    public static Candidate.Foreign of(Captures captures, List<Integer> capacities) {
        Class<?> type = captures.shapeAt(Captures.ROOT);
        Class<?> home = LambdaClass.seen(type)
                .flatMap(lambda -> captures.values().load(lambda.capturingClass()))
                .orElse(type);
        ImageContent content = KernelImage.java(home).content();
        Frontend frontend = ((ObjectFrontend) Frontends.of(content).orElseThrow()).forLambda(captures);
        return new Candidate.Foreign(content, frontend, List.of(), true)
                .withOptions(List.of(captures.kind().getName(), Shapes.nameOf(type)))
                .withCapacities(capacities);
    }
}
