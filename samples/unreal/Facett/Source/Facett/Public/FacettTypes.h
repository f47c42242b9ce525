#pragma once

#include "CoreMinimal.h"
#include "FacettTypes.generated.h"

/** What lies at the planet actor's own location. */
UENUM(BlueprintType)
enum class EFacettOrigin : uint8
{
	/** The world's own starting place, on the ground. X is east, Y south and Z up. */
	Site,
	/** The ground at Origin Place, with the same axes. */
	Place,
	/** The centre of the body, with its north pole along Z. */
	Centre
};

UENUM(BlueprintType)
enum class EFacettEdit : uint8
{
	/** Levels the ground at the height of the location. */
	Flatten,
	/** Lifts the ground by Rise, or digs if that is negative. */
	Raise,
	/** Cuts the ground out of the picture, collision and traces. */
	Hole
};

/** The ground straight under or over a location, in world space and centimetres. */
USTRUCT(BlueprintType)
struct FACETT_API FFacettGround
{
	GENERATED_BODY()

	/** Under water it is on the bed. */
	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	FVector Location = FVector::ZeroVector;

	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	FVector Normal = FVector::ZeroVector;

	/** How far the location that was asked about is above the ground. */
	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	double Altitude = 0.0;

	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	double WaterDepth = 0.0;

	/** About 0.3 is steppe, 0.6 grassland and 1 forest. */
	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	float Vegetation = 0.0f;

	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	float Ice = 0.0f;

	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	FLinearColor Colour = FLinearColor::Black;

	/** The ground has been cut out here. The rest describes what would be there. */
	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	bool bIsHole = false;
};

/** Where a trace met the ground, in world space and centimetres. */
USTRUCT(BlueprintType)
struct FACETT_API FFacettHit
{
	GENERATED_BODY()

	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	FVector Location = FVector::ZeroVector;

	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	FVector Normal = FVector::ZeroVector;

	/** How far the ray, or the sphere's centre, went. */
	UPROPERTY(BlueprintReadOnly, Category = "Facett")
	double Distance = 0.0;
};
