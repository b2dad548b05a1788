package org.joffload;

record MappingValue(Object hostData, boolean copiesIn, boolean copiesOut, boolean isAlways, boolean requiresPresence)
        implements Mapping {

    MappingValue {
        if (hostData == null) {
            throw new IllegalArgumentException("cannot map null; pass a primitive array or a MemorySegment");
        }
    }

    @Override
    public Mapping always() {
        return new MappingValue(hostData, copiesIn, copiesOut, true, requiresPresence);
    }

    @Override
    public Mapping present() {
        return new MappingValue(hostData, copiesIn, copiesOut, isAlways, true);
    }
}
