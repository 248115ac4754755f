FROM maven:3.9.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN ./lockstep --version

FROM eclipse-temurin:17.0.15_6-jre
COPY --from=build /source/runtime/app/target/install/lockstep /opt/lockstep
ENV PATH=/opt/lockstep/bin:$PATH
USER 10001:10001
EXPOSE 9464
ENTRYPOINT ["lockstep"]
CMD ["--help"]
